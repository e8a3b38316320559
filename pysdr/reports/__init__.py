"""The two reports that the command line writes."""
