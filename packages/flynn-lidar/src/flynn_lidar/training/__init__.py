"""DAgger: one trainer, two recipes."""
