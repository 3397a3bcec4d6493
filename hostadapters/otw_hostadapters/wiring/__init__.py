"""What the setup plugins share: editing a host's settings, and trying the wired command."""
