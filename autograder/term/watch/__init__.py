"""`clusterlab watch`: answers each hand-in as it arrives in the exchange."""
