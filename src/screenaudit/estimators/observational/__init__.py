"""Path effects from one recorded outcome a person, and the checks on them."""
