"""`otw report`: scan the hosts' history, plan, judge, perhaps seed, and sum up."""
