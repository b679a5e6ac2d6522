"""The Label workspace: importing data, answering and reviewing."""
