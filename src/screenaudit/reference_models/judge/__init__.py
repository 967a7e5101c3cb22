"""A panel rates, ten strategies each propose a shortlist, and a judge picks one."""
