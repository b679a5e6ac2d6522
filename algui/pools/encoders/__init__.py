"""Encoders turn texts, pictures and the other cells of a table into coordinates."""
