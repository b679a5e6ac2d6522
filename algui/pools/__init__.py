"""The rows to label: their coordinates, the items behind them, and encoders."""
