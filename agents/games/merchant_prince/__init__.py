"""The agents of Merchant Prince."""
