// The arena from above. SVG units are metres, with y turned to point down.

const spot = (x, y) => `${x.toFixed(3)} ${(-y).toFixed(3)}`;

class Arena {
  constructor(svg) {
    const wall = world.wall_m;
    const edge = wall + 0.05;
    svg.setAttribute("viewBox", `${-edge} ${-edge} ${2 * edge} ${2 * edge}`);
    add(svg, "rect", { class: "floor", x: -wall, y: -wall, width: 2 * wall, height: 2 * wall, rx: 0.1 });
    let grid = "";
    for (let at = -Math.floor(wall); at < wall; at++) grid += `M${at} ${-wall}V${wall}M${-wall} ${at}H${wall}`;
    add(svg, "path", { class: "grid", d: grid });
    this.fan = add(svg, "path", { class: "fan" });
    this.rays = add(svg, "path", { class: "rays" });
    this.obstacleLayer = add(svg, "g");
    this.obstacles = [];
    this.goal = add(svg, "g", { class: "goal" });
    add(this.goal, "circle", { class: "zone", r: world.success_distance_m });
    add(this.goal, "circle", { class: "body", r: world.goal_radius_m });
    add(this.goal, "text", { y: 0.56 }, "goal");
    add(this.goal, "circle", { class: "grip", r: world.success_distance_m });
    add(svg, "path", { class: "ruler", d: `M-6 ${wall - 0.28}v.1h1v-.1` });
    add(svg, "text", { x: -4.6, y: wall - 0.14 }, "1 m");
    this.start = add(svg, "circle", { class: "start", r: 0.09 });
    this.hits = add(svg, "path", { class: "hits" });
    this.lanes = [1, 0].map((index) => this.addLane(svg, index)).reverse();
  }

  addLane(svg, index) {
    const group = add(svg, "g", { class: `lane-${index}` });
    const trail = add(group, "path", { class: "trail" });
    const bumps = add(group, "path", { class: "bumps" });
    const robot = add(group, "g", { class: "robot" });
    add(robot, "circle", { class: "halo", r: 2 * world.robot_radius_m });
    add(robot, "circle", { r: world.robot_radius_m });
    add(robot, "path", { class: "nose", d: "M.2 0L-.08 .12L-.02 0L-.08 -.12z" });
    return { group, trail, bumps, robot };
  }

  drawScene({ obstacles, goal, start }) {
    while (this.obstacles.length < obstacles.length) {
      const group = add(this.obstacleLayer, "g", { class: "obstacle" });
      add(group, "circle", { class: "body", r: world.obstacle_radius_m });
      add(group, "circle", { class: "grip", r: 1.5 * world.obstacle_radius_m });
      this.obstacles.push(group);
    }
    const put = (element, place) => element.setAttribute("transform", `translate(${spot(...place)})`);
    obstacles.forEach((place, index) => put(this.obstacles[index], place));
    put(this.goal, goal);
    put(this.start, start);
  }

  // A track is a lane's poses so far.
  drawTracks(tracks) {
    this.lanes.forEach(({ group, trail, bumps, robot }, index) => {
      const track = tracks[index];
      group.style.display = track ? "" : "none";
      if (!track) return;
      const spots = track.map((pose) => spot(pose.x_m, pose.y_m));
      const bumped = spots.filter((_, at) => at && track[at].contacts > track[at - 1].contacts);
      const now = track.at(-1);
      trail.setAttribute("d", `M${spots.join("L")}`);
      bumps.setAttribute("d", bumped.map((at) => `M${at}m-.13 -.13l.26 .26m0 -.26l-.26 .26`).join(""));
      robot.setAttribute("transform", `translate(${spots.at(-1)}) rotate(${(-now.yaw_rad * 180) / Math.PI})`);
      robot.classList.toggle("touching", now.touching);
    });
  }

  drawScan({ x_m, y_m, yaw_rad }, inside) {
    const ranges = inside.lidar_works ? inside.ranges_m : [];
    const centre = spot(x_m, y_m);
    const ends = ranges.map((range, ray) => {
      const angle = yaw_rad + world.lidar_angles_rad[ray];
      return spot(x_m + range * Math.cos(angle), y_m + range * Math.sin(angle));
    });
    const returns = ends.filter((_, ray) => ranges[ray] < world.lidar_range_m);
    this.fan.setAttribute("d", `M${[centre, ...ends].join("L")}z`);
    this.rays.setAttribute("d", ends.map((end) => `M${centre}L${end}`).join(""));
    this.hits.setAttribute("d", returns.map((end) => `M${end}h0`).join(""));
  }
}
