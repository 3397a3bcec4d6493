"""What otw stores and passes around: events and values, with no behaviour."""
