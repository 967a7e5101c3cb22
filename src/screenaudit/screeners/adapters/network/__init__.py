"""How any HTTP adapter reaches its server: certificates, sign-in and a record of the traffic."""
