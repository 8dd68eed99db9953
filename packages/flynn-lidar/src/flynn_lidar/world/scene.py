"""The robot and the arena as MuJoCo's MJCF."""

import math

from .layout import (
    GOAL_RADIUS_M,
    OBSTACLE_HEIGHT_M,
    OBSTACLE_RADIUS_M,
    ROBOT_RADIUS_M,
    WALL_CENTRE_M,
    WALL_HEIGHT_M,
    WALL_THICKNESS_M,
)

PHYSICS_STEP_S = 0.002
SUBSTEPS = 10
CONTROL_PERIOD_S = PHYSICS_STEP_S * SUBSTEPS

BODY_HEIGHT_M = 0.11
EYE_PIXELS = 128
EYE_FIELD_RAD = math.radians(120)
EYE_YAW_RAD = math.radians(55)
EYE_FORWARD_M = 0.12
EYE_SIDEWAYS_M = 0.07
EYE_HEIGHT_M = 0.2
LIDAR_RAYS = 32
LIDAR_FIELD_RAD = math.radians(270)
LIDAR_RANGE_M = 8.0

# The sum of every light's ambient part; then the diffuse parts.
AMBIENT_LIGHT = 1.3
OVERHEAD_LIGHT = 0.3
SIDE_LIGHT = 0.1
SIDE_LIGHT_DROP = 0.4
HEADLIGHT = 0.4


def _eye(name: str, side: int) -> str:
    yaw = side * EYE_YAW_RAD
    return f"""<camera name="{name}" fovy="{math.degrees(EYE_FIELD_RAD)}"
      pos="{EYE_FORWARD_M} {side * EYE_SIDEWAYS_M} {EYE_HEIGHT_M - BODY_HEIGHT_M}"
      xyaxes="{math.sin(yaw)} {-math.cos(yaw)} 0 0 0 1"/>"""


def _wheel(name: str, side: int) -> str:
    return f"""<body pos="-0.05 {side * 0.18} {0.06 - BODY_HEIGHT_M}">
      <joint name="{name}" axis="0 1 0" damping="0.2" armature="0.02"/>
      <geom class="robot" type="cylinder" size="0.06 0.02" zaxis="0 1 0" density="250"/>
    </body>"""


def _wall(x: int, y: int) -> str:
    half = [WALL_THICKNESS_M / 2 if across else WALL_CENTRE_M for across in (x, y)]
    return f"""<geom name="wall{x}{y}" class="solid" type="box"
      size="{half[0]} {half[1]} {WALL_HEIGHT_M / 2}"
      pos="{x * WALL_CENTRE_M} {y * WALL_CENTRE_M} {WALL_HEIGHT_M / 2}"/>"""


def _obstacle(index: int) -> str:
    return f"""<body mocap="true"><geom name="obstacle{index}" class="solid" type="cylinder"
      size="{OBSTACLE_RADIUS_M} {OBSTACLE_HEIGHT_M / 2}" pos="0 0 {OBSTACLE_HEIGHT_M / 2}"
      friction="8"/>
    </body>"""


def scene_xml(obstacles: int) -> str:
    """The scene, with its obstacles and then its goal as mocap bodies. The floor is geom 0."""
    return f"""<mujoco model="flynn-lidar">
  <option timestep="{PHYSICS_STEP_S}">
    <flag autoreset="disable" island="disable" sensor="disable"/>
  </option>
  <size memory="256K"/>
  <visual>
    <headlight ambient="{AMBIENT_LIGHT} {AMBIENT_LIGHT} {AMBIENT_LIGHT}"
      diffuse="{HEADLIGHT} {HEADLIGHT} {HEADLIGHT}" specular="0 0 0"/>
    <map znear="0.001"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="1"/>
    <light type="directional" castshadow="false" specular="0 0 0"
      diffuse="{SIDE_LIGHT} {SIDE_LIGHT} {SIDE_LIGHT}"/>
    <!-- MuJoCo's contacts soften as friction rises; by default the robot would pass through. -->
    <default class="solid">
      <geom priority="1" solimp="0.998 0.9995 0.001" solref="0.01 1"/>
    </default>
    <default class="robot">
      <geom contype="1" conaffinity="0" group="1" rgba="0.1 0.3 0.5 1"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="{WALL_CENTRE_M} {WALL_CENTRE_M} 1"/>
    {"".join(_wall(*place) for place in ((1, 0), (-1, 0), (0, 1), (0, -1)))}
    <light dir="0 0 -1" diffuse="{OVERHEAD_LIGHT} {OVERHEAD_LIGHT} {OVERHEAD_LIGHT}"/>
    <light dir="1 0 {-SIDE_LIGHT_DROP}"/>
    <light dir="-1 0 {-SIDE_LIGHT_DROP}"/>
    <body name="robot" pos="0 0 {BODY_HEIGHT_M}">
      <freejoint/>
      <geom class="robot" type="cylinder" size="{ROBOT_RADIUS_M} 0.09" density="100"/>
      {_eye("left", 1)}{_eye("right", -1)}
      {_wheel("left", 1)}{_wheel("right", -1)}
      <body pos="0.15 0 {0.04 - BODY_HEIGHT_M}">
        <joint axis="0 0 1" damping="0.001" armature="0.0002"/>
        <inertial pos="0 0 0" mass="0.01" diaginertia="1e-5 1e-5 1e-5"/>
        <body pos="-0.03 0 0">
          <joint axis="0 1 0" damping="0.0005" armature="0.0001"/>
          <geom class="robot" type="sphere" size="0.04" density="140"/>
        </body>
      </body>
    </body>
    {"".join(_obstacle(index) for index in range(obstacles))}
    <body mocap="true">
      <geom name="goal" type="sphere" size="{GOAL_RADIUS_M}" pos="0 0 {GOAL_RADIUS_M}"
        conaffinity="0" group="2" rgba="1 1 1 1"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="left" gear="3" ctrlrange="-2 2"/>
    <motor joint="right" gear="3" ctrlrange="-2 2"/>
  </actuator>
</mujoco>"""
