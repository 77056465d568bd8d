/**
 * Plays a run on a canvas: `new Replay(element, run)`. Its looks are in replay.css.
 *
 * @typedef {object} Run Metres and seconds. Columns are arrays or typed arrays.
 * @property {object} plan As in a result. Floors are listed in the order given.
 * @property {string[]} surfaces The names of floors and flights; `surface` and `counts` index them.
 * @property {[string, number, number][]} shut A portal's name, and from when until when it is shut.
 * @property {{name: string, colour: string}[]} groups
 * @property {{name: string, colour: string}[]} exits
 * @property {number} duration
 * @property {number[]} out For each frame, how many people are out, drawn or not.
 * @property {number[]} times For each frame. The last is `duration`.
 * @property {number[]} counts For each frame, the people on each surface.
 * @property {number[]} frames For each person drawn, how many frames they are in, from their `firstFrame` on.
 *   Likewise `radius`, `group`, `exit` (-1 for none) and `exitTime`.
 * @property {number[]} x All frames of the first person, then of the next. Likewise `y`, `surface` and `speed`.
 */

const SPEED_COLOURS = ["#b3162a", "#e8702a", "#d9ae1c", "#3aa58b", "#1f63b5"];
const SPEED_CLASS = 0.25; // m/s
const FILLS = { solid: "#cdd3da", flight: "#efe9f7", slow: "#c9a40030" };
const INK = { wall: "#4a5561", shut: "#c0182c", none: "#7b8794" };
const PORTALS = { exit: "#0a8f4d", door: "#8fb8e6", top: "#8a76ad", bottom: "#8a76ad", waypoint: "#0e9aa7" };
const RATES = [0.5, 1, 2, 5, 10, 20, 50, 100];
const LONGEST_GLIDE = 2.01; // Seconds. Between frames further apart, a straight line would lead through walls.
const MOST_KEYS = 24;

const CONTROLS = `
<div class="stage">
  <div class="picture"><canvas tabindex="0" role="application" aria-label="The floor and its people"></canvas></div>
  <div class="floors" role="group" aria-label="Floor"></div>
</div>
<div class="row">
  <button class="play">Play</button>
  <input class="scrub" type="range" min="0" step="any" aria-label="Time">
  <span class="clock"></span><span class="tally"></span>
</div>
<div class="row">
  <label>Speed <select class="rate">${RATES.map((rate) => `<option value="${rate}">${rate}×`).join("")}</select></label>
  <label>Colour by <select class="colour"><option>speed<option>group<option>exit</select></label>
  <span class="legend"></span>
  <span class="zoom">
    <button aria-label="Zoom out">−</button> <button aria-label="Zoom in">+</button> <button>Fit</button>
  </span>
</div>
<div class="row help"><span>Drag to pan. Red dashes are shut. <span class="keyboard">Ctrl and the wheel zooms.
On the plan: space plays, ← → step, ↑ ↓ change floor, + − 0 zoom, Shift and an arrow pans.</span></span></div>`;

/** The Run in a text that `wayout.report.replay` packed. */
export async function unpack(text) {
  const binary = atob(text), deflated = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) deflated[i] = binary.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = data.indexOf(10) + 1;
  const { columns, ...run } = JSON.parse(new TextDecoder().decode(data.subarray(0, start)));
  for (const { name, length, bytes, low, step } of columns) {
    const column = (run[name] = new (step === 1 ? Int32Array : Float64Array)(length));
    for (let i = 0, steps = 0; i < length; i++) {
      let zigzag = 0;
      for (let byte = 0; byte < bytes; byte++) zigzag |= data[start + byte * length + i] << (8 * byte);
      steps += (zigzag >>> 1) ^ -(zigzag & 1);
      column[i] = low + steps * step;
    }
    start += bytes * length;
  }
  run.times[run.times.length - 1] = run.duration;
  return run;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const number = (value) => value.toLocaleString("en");
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const ringOf = (flight) => [...flight.left, ...[...flight.right].reverse()];

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function boundsOf(points) {
  const extreme = (pick) => [0, 1].map((axis) => points.map((point) => point[axis]).reduce((a, b) => pick(a, b)));
  const [left, low] = extreme(Math.min), [right, high] = extreme(Math.max);
  return { middle: [(left + right) / 2, (low + high) / 2], size: [right - left, high - low] };
}

/** What is drawn of one floor. */
function sceneOf({ plan, surfaces }, floor) {
  const area = plan.shapes[floor.shape], here = (entry) => entry.floor === floor.name;
  const flights = plan.flights.filter((flight) => flight.top === floor.name || flight.bottom === floor.name);
  // For each surface in sight, whether a point on it is. A stairwell's flights lie on one another in plan, so of the
  // flight up and the flight down a floor shows the nearer halves.
  const shows = new Map([[surfaces.indexOf(floor.name), () => true]]);
  for (const flight of flights) {
    const stacked = flights.some((other) => other !== flight && other.family === flight.family);
    const [top, foot] = [0, -1].map((end) => boundsOf([flight.left.at(end), flight.right.at(end)]).middle);
    const nearTop = (x, y) => Math.hypot(x - top[0], y - top[1]) < Math.hypot(x - foot[0], y - foot[1]);
    shows.set(surfaces.indexOf(flight.name), (x, y) => !stacked || nearTop(x, y) === (flight.top === floor.name));
  }
  const bounds = boundsOf([...area.flatMap((polygon) => polygon[0]), ...flights.flatMap(ringOf)]);
  return { area, flights, shows, bounds, portals: plan.portals.filter(here), slow: plan.slow_zones.filter(here) };
}

export class Replay {
  /** @param {HTMLElement} element Its content is replaced. @param {Run} run */
  constructor(element, run) {
    element.classList.add("replay");
    element.innerHTML = CONTROLS;
    Object.assign(this, { run, time: 0, playing: false, find: (selector) => element.querySelector(selector) });
    this.canvas = this.find("canvas");
    this.find(".scrub").max = run.duration;
    this.find(".rate").value = RATES.find((rate) => rate >= Math.max(run.duration / 60, 1)) ?? RATES.at(-1);
    this.#listFloors();
    this.#listen();
    const atFirst = this.floors.map((floor) => run.counts[floor.surface]);
    this.showFloor(atFirst.lastIndexOf(Math.max(...atFirst)));
    const [wide, tall] = this.scene.bounds.size;
    element.style.setProperty("--height", `${clamp((this.canvas.clientWidth * tall) / wide + 60, 240, 560)}px`);
    this.showFloor(this.floor); // Now that the list has its height, this scrolls to the floor.
    this.colourBy("speed");
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
  }

  play(playing = true) {
    if (playing && this.time >= this.run.duration) this.seek(0);
    this.playing = playing;
    this.find(".play").textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    let before;
    const tick = (now) => {
      // A tab that was hidden goes on from where it was.
      this.seek(this.time + Math.min((now - (before ?? now)) / 1000, 0.25) * this.find(".rate").value);
      before = now;
      if (this.time < this.run.duration) this.request = requestAnimationFrame(tick);
      else this.play(false);
    };
    if (playing) this.request = requestAnimationFrame(tick);
  }

  seek(time) {
    this.time = time > this.run.duration - 1e-6 ? this.run.duration : Math.max(time, 0);
    this.#draw();
  }

  /** @param {number} index Into `plan.floors`. */
  showFloor(index) {
    this.floor = clamp(index, 0, this.floors.length - 1);
    this.floors.forEach(({ button }, other) => button.setAttribute("aria-pressed", other === this.floor));
    const list = this.find(".floors"), { offsetTop: top, offsetHeight: height } = this.floors[this.floor].button;
    list.scrollTop = clamp(list.scrollTop, top + height - list.clientHeight, top - height);
    const before = this.scene?.bounds;
    this.scene = sceneOf(this.run, this.run.plan.floors[this.floor]);
    if (JSON.stringify(before) === JSON.stringify(this.scene.bounds)) this.#draw();
    else this.fit();
  }

  /** @param {"speed" | "group" | "exit"} mode */
  colourBy(mode) {
    const speeds = SPEED_COLOURS.map((colour, i) => ({
      colour,
      name: i + 1 < SPEED_COLOURS.length ? `${i * SPEED_CLASS}–${(i + 1) * SPEED_CLASS}` : `over ${i * SPEED_CLASS} m/s`,
    }));
    const stayed = this.run.exit.includes(-1) ? [{ name: "did not get out", colour: INK.none }] : [];
    this.find(".colour").value = this.mode = mode;
    this.keys = { speed: speeds, group: this.run.groups, exit: [...this.run.exits, ...stayed] }[mode];
    const keys = this.keys.slice(0, MOST_KEYS).map(({ name, colour }) => {
      const key = make("span", make("i"), make("bdi", name));
      key.firstChild.style.background = colour;
      return key;
    });
    this.find(".legend").replaceChildren(...keys, this.keys.length > MOST_KEYS ? "…" : "");
    this.#draw();
  }

  fit() {
    Object.assign(this, { magnified: 1, centre: [...this.scene.bounds.middle] });
    this.#draw();
  }

  /** Zoom about a point, in pixels from the middle of the canvas. */
  zoom(factor, x = 0, y = 0) {
    const before = this.#scale;
    this.magnified = clamp(this.magnified * factor, 1, Math.max((this.magnified * 200) / before, 1));
    this.#pan(x * (1 - this.#scale / before), y * (1 - this.#scale / before));
  }

  /** Pixels per metre. */
  get #scale() {
    const [wide, tall] = this.scene.bounds.size, { clientWidth, clientHeight } = this.canvas;
    return this.magnified * Math.max(Math.min((clientWidth - 50) / wide, (clientHeight - 70) / tall), 1e-6);
  }

  #pan(x, y) {
    const { middle, size } = this.scene.bounds;
    const moved = [this.centre[0] - x / this.#scale, this.centre[1] + y / this.#scale];
    this.centre = moved.map((value, i) => clamp(value, middle[i] - size[i] / 2, middle[i] + size[i] / 2));
    this.#draw();
  }

  #listFloors() {
    const { plan, surfaces } = this.run, list = this.find(".floors");
    const heads = ["", "On floor", plan.flights.length ? "Stairs down" : ""];
    list.append(make("div", ...heads.map((head) => make("span", head))));
    list.hidden = surfaces.length === 1;
    this.floors = plan.floors.map(({ name }, index) => {
      const button = list.appendChild(make("button", make("bdi", name), make("span"), make("span")));
      Object.assign(button, { title: name, onclick: () => this.showFloor(index) });
      const down = plan.flights.filter((flight) => flight.top === name).map((flight) => surfaces.indexOf(flight.name));
      return { button, surface: surfaces.indexOf(name), down };
    });
  }

  #listen() {
    const { canvas, find } = this, pointers = new Map(), [out, closer, fit] = find(".zoom").children;
    const fromMiddle = (event) => [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
    const keys = {
      " ": () => this.play(!this.playing),
      ArrowLeft: (shift) => (shift ? this.#pan(60, 0) : this.seek(this.time - 1)),
      ArrowRight: (shift) => (shift ? this.#pan(-60, 0) : this.seek(this.time + 1)),
      ArrowUp: (shift) => (shift ? this.#pan(0, 60) : this.showFloor(this.floor - 1)),
      ArrowDown: (shift) => (shift ? this.#pan(0, -60) : this.showFloor(this.floor + 1)),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.fit(),
    };
    [find(".play").onclick, out.onclick, closer.onclick, fit.onclick] = [keys[" "], keys["-"], keys["+"], keys[0]];
    find(".scrub").oninput = (event) => this.seek(event.target.valueAsNumber);
    find(".colour").onchange = (event) => this.colourBy(event.target.value);
    canvas.onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key](event.shiftKey);
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // The wheel alone scrolls the page.
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), ...fromMiddle(event));
    };
    canvas.ondblclick = (event) => this.zoom(2, ...fromMiddle(event));
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, fromMiddle(event));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const from = pointers.get(event.pointerId), to = fromMiddle(event);
      if (!from) return;
      const other = [...pointers.values()].find((point) => point !== from);
      const gap = (point) => Math.max(Math.hypot(point[0] - other[0], point[1] - other[1]), 1);
      pointers.set(event.pointerId, to);
      if (other) this.zoom(gap(to) / gap(from), ...other);
      else this.#pan(to[0] - from[0], to[1] - from[1]);
    };
  }

  #draw() {
    if (!this.keys) return;
    const { canvas, run, time } = this, ratio = devicePixelRatio, pen = canvas.getContext("2d");
    const [width, height, scale, [x0, y0]] = [canvas.clientWidth, canvas.clientHeight, this.#scale, this.centre];
    // A canvas computes in single precision, which cannot hold map coordinates, so it is given only pixels.
    const view = { pen, scale, width, x: (x) => (x - x0) * scale + width / 2, y: (y) => (y0 - y) * scale + height / 2 };
    const frame = Math.max(run.times.findLastIndex((start) => start <= time + 1e-6), 0);
    [canvas.width, canvas.height] = [width * ratio, height * ratio];
    canvas.classList.toggle("zoomed", this.magnified > 1);
    pen.scale(ratio, ratio);
    drawFloor(view, this.scene);
    this.#drawPeople(view, frame);
    const shut = new Set(run.shut.filter(([, since, until]) => since <= time && time < until).map(([name]) => name));
    drawPortals(view, this.scene, shut);
    drawScale(view, run.plan.floors[this.floor].name);
    this.#count(frame);
  }

  #drawPeople(view, frame) {
    const { run, time, mode, keys } = this, { pen } = view, discs = keys.map(() => []);
    const span = (run.times[frame + 1] ?? Infinity) - run.times[frame], since = time - run.times[frame];
    for (let who = 0, first = 0; who < run.frames.length; first += run.frames[who++]) {
      const own = frame - run.firstFrame[who], at = first + own;
      const shows = own >= 0 && own < run.frames[who] && this.scene.shows.get(run.surface[at]);
      if (!shows || time > run.exitTime[who]) continue;
      // In their last frame people go on as they came, until they are out.
      const from = own + 1 < run.frames[who] ? at : at - 1;
      const taken = from === at ? span : run.times[frame] - run.times[frame - 1];
      const onward = (column) => column[from + 1] - column[from];
      const glides = from >= first && taken <= LONGEST_GLIDE && Math.hypot(onward(run.x), onward(run.y)) < 5 * taken;
      const [x, y] = [run.x, run.y].map((column) => column[at] + (glides ? (onward(column) * since) / taken : 0));
      const key = mode === "speed" ? Math.min(Math.floor(run.speed[at] / SPEED_CLASS), keys.length - 1) : run[mode][who];
      if (shows(x, y)) discs.at(key).push([view.x(x), view.y(y), Math.max(run.radius[who] * view.scale, 1.5)]);
    }
    discs.forEach((some, key) => {
      pen.fillStyle = keys[key].colour;
      for (const [x, y, radius] of some) {
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    });
  }

  #count(frame) {
    const { run, find } = this, size = run.surfaces.length, counts = run.counts.slice(frame * size, (frame + 1) * size);
    const inside = total(counts), clock = `${this.time.toFixed(1)}\u00a0s`;
    for (const { button, surface, down } of this.floors) {
      button.children[1].textContent = number(counts[surface]);
      button.children[2].textContent = down.length ? number(total(down.map((flight) => counts[flight]))) : "";
    }
    find(".scrub").value = this.time;
    find(".scrub").setAttribute("aria-valuetext", clock);
    find(".clock").textContent = clock;
    find(".tally").textContent = `${number(run.out[frame])} out, ${number(inside)} inside`;
  }
}

function paint({ pen, x, y }, rings, { fill, stroke, width = 1, dashes = [] }) {
  pen.beginPath();
  for (const ring of rings) {
    ring.forEach((point, index) => pen[index ? "lineTo" : "moveTo"](x(point[0]), y(point[1])));
    if (ring.length > 2) pen.closePath();
  }
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  if (fill) pen.fill();
  if (stroke) pen.stroke();
}

function write({ pen, width }, text, x, y, colour, upright = false) {
  pen.save();
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#ffffffd0", lineWidth: 3 });
  pen.setLineDash([]);
  const half = pen.measureText(text).width / 2;
  pen.translate(upright ? x : clamp(x, half + 8, width - half - 8), y);
  pen.rotate(upright ? -Math.PI / 2 : 0);
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}

function drawFloor(view, { area, flights, slow }) {
  paint(view, area.map((polygon) => polygon[0]), { fill: FILLS.solid });
  paint(view, area.flat(), { fill: "#fff", stroke: INK.wall });
  for (const zone of slow) paint(view, zone.area.flat(), { fill: FILLS.slow });
  for (const flight of flights) paint(view, [ringOf(flight)], { fill: FILLS.flight, stroke: PORTALS.top });
}

function drawPortals(view, { portals, bounds }, shut) {
  const written = [];
  for (const { name, kind, line, area } of portals) {
    const closed = kind !== "waypoint" && shut.has(name), colour = closed ? INK.shut : PORTALS[kind];
    const rings = line ? [line] : area.flat(), width = line && (closed || kind === "exit") ? 5 : 2;
    paint(view, rings, { fill: area && `${colour}30`, stroke: colour, width, dashes: closed ? [5, 2] : [] });
    if (kind !== "exit" && !(closed && kind === "door")) continue;
    const { middle, size } = boundsOf(rings.flat());
    // The name runs along the opening, on the side away from the middle of the floor, so as not to hide the queue.
    const upright = size[1] > size[0], across = upright ? 0 : 1;
    middle[across] += (middle[across] < bounds.middle[across] ? -1 : 1) * (size[across] / 2 + 13 / view.scale);
    const x = view.x(middle[0]), y = view.y(middle[1]), room = upright ? [14, 80] : [80, 14];
    const taken = written.some((at) => Math.abs(at[0] - x) < room[0] && Math.abs(at[1] - y) < room[1]);
    if (taken || x < 0 || x > view.width) continue;
    written.push([x, y]);
    write(view, closed ? `\u2068${name}\u2069 (shut)` : name, x, y, closed ? INK.shut : "#066b39", upright);
  }
}

function drawScale(view, floorName) {
  const power = 10 ** Math.floor(Math.log10(100 / view.scale));
  const metres = [5, 2, 1].map((factor) => factor * power).find((length) => length * view.scale <= 100.01);
  const right = view.width - 12, left = right - metres * view.scale;
  view.pen.fillStyle = INK.wall;
  view.pen.fillRect(left, 21, right - left, 2);
  write(view, `${number(metres)} m`, (left + right) / 2, 12, INK.wall);
  write(view, floorName, 0, 14, INK.wall);
}
