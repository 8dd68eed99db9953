"""The whole scene in MuJoCo's own renderer. Only this module needs OpenGL."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from .._shared.errors import InputError
from .episode import Episode
from .layout import OBSTACLES
from .scene import scene_xml
from .textures import FLOOR, OBSTACLE, WALL


def build_scene(episode: Episode) -> tuple[mujoco.MjModel, mujoco.MjData]:
    """The episode as it stands, with all its obstacles. Each surface has its tile's mean colour."""
    spec = mujoco.MjSpec.from_string(scene_xml(OBSTACLES))
    look, layout = episode.look, episode.layout
    for surface, name in ((FLOOR, "floor"), (WALL, "wall"), (OBSTACLE, "obstacle")):
        rgb = np.multiply(
            look.obstacle_rgb if surface == OBSTACLE else (1, 1, 1),
            look.tiles[surface].mean() / 255,
        )
        spec.add_texture(
            name=name,
            type=mujoco.mjtTexture.mjTEXTURE_2D,
            builtin=mujoco.mjtBuiltin.mjBUILTIN_FLAT,
            rgb1=rgb,
            width=8,
            height=8,
        )
        material = spec.add_material(name=name, specular=0)
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        for geom in spec.geoms:
            if geom.name.startswith(name):
                geom.material = name
    for index, tint in enumerate(layout.tints):
        spec.geom(f"obstacle{index}").rgba = [*tint, 1]
    model = spec.compile()
    data = mujoco.MjData(model)
    data.qpos[:] = episode.robot.data.qpos
    data.mocap_pos[:, :2] = [*layout.obstacles, layout.goal]
    mujoco.mj_forward(model, data)
    return model, data


def photograph(
    episode: Episode, eye: str | None = None, size_px: tuple[int, int] = (480, 640)
) -> NDArray[np.uint8]:
    """An RGB picture from behind the robot, or through its ``left`` or ``right`` eye."""
    model, data = build_scene(episode)
    robot = episode.robot
    chase, shown = mujoco.MjvCamera(), mujoco.MjvOption()
    chase.lookat[:] = robot.x_m, robot.y_m, 0.3
    chase.azimuth, chase.elevation, chase.distance = np.degrees(robot.yaw_rad), -30, 3.5
    shown.geomgroup[1] = eye is None  # The eyes do not see the robot.
    try:
        renderer = mujoco.Renderer(model, *size_px)
    except Exception as error:  # Each OpenGL backend fails in its own way.
        raise InputError(
            "MuJoCo's renderer needs OpenGL: with no display, set MUJOCO_GL=egl, or install "
            f"OSMesa and set MUJOCO_GL=osmesa ({error})"
        ) from error
    with renderer:
        renderer.update_scene(data, eye or chase, shown)
        return renderer.render()
