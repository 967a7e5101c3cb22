"""Reading a job posting by rules: its title, place, requirements and duties."""
