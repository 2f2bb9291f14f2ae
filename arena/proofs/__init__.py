"""Does this strategy lose to anyone?"""
