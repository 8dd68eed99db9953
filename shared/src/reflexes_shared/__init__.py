"""Code common to the Reflexes packages. Each wheel carries a copy as ``<package>._shared``."""
