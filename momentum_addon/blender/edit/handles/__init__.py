"""The handles and labels that a selected track has in the viewport."""
