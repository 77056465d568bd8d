"""The laboratory experiments: Wayout beside measured crowds, and beside JuPedSim."""
