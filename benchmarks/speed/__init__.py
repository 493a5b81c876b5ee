"""How fast the service is, beside other model servers and under load."""
