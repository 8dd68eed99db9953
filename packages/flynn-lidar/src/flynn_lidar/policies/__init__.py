"""Everything that can drive the robot."""
