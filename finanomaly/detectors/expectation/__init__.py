"""What each firm should have reported, and how far from that it is."""
