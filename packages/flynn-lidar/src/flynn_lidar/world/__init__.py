"""The arena, the robot and its senses. The world knows no policy."""
