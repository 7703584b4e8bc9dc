"""SOAR's Python package, as far as playbooks use it."""
