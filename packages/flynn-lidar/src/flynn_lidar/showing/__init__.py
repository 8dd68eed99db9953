"""Pictures for people: episodes, the demo, and a graph's retinas."""
