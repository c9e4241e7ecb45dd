"""YAML to a validated, frozen experiment."""
