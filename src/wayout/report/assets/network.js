/** Animates the graph of a run. Its figures are those that `wayout.report.occupancy` packed; its looks are in network.css. */

import { number, seconds } from "./elements.js";

const DARK_FROM = 2; // The class from which a number is written in white, counted from the darkest.

export class Network {
  /** It follows the clock and the floor of a replay, if there is one. */
  constructor(section, data, replay) {
    const find = (selector) => section.querySelector(selector);
    Object.assign(this, { data, replay, find, figures: [...section.querySelectorAll("[data-floor]")] });
    Object.assign(this, { heats: section.querySelectorAll(".heat"), end: Number(section.dataset.end) });
    this.rows = new Map(data.nodes.map((node, row) => [node, row]));
    const [scrub, floor, play] = ["input", "select", "button"].map(find);
    scrub.max = data.duration;
    scrub.oninput = () => (replay ? replay.seek(scrub.valueAsNumber) : this.show(scrub.valueAsNumber));
    floor.onchange = () => {
      if (replay) replay.showFloor(replay.run.plan.floors.findIndex(({ name }) => name === floor.value));
      else this.show(scrub.valueAsNumber);
    };
    play.hidden = !replay;
    play.onclick = () => replay.play(!replay.playing);
    find(".controls").hidden = false;
    if (replay) {
      const before = replay.ontime;
      replay.ontime = (time) => (before?.(time), this.show(time));
    }
    this.show(0);
  }

  show(time) {
    const { data, replay, find } = this, length = data.counts.length / data.nodes.length, select = find("select");
    const frame = time >= data.duration ? length - 1 : Math.floor(time / data.step + 1e-6);
    const followed = replay?.run.plan.floors[replay.floor].name;
    if (this.figures.some(({ dataset }) => dataset.floor === followed)) select.value = followed;
    for (const figure of this.figures) figure.hidden = figure.dataset.floor !== select.value;
    for (const node of this.figures.find(({ hidden }) => !hidden).querySelectorAll("[data-node]")) {
      const row = this.rows.get(Number(node.dataset.node));
      this.#paint(node, data.counts[row * length + frame], data.holds[row]);
    }
    find("input").value = time;
    find("button").textContent = replay?.playing && time < data.duration ? "Pause" : "Play";
    find(".state").textContent = `People in each node at ${seconds(Math.min(frame * data.step, data.duration))}`;
    for (const heat of this.heats) heat.style.setProperty("--now", `${(100 * time) / this.end}%`);
  }

  #paint(node, people, holds) {
    const { scale, full } = this.data, level = scale.limits.findLastIndex((low) => people > low);
    node.querySelector("text").textContent = number(people);
    if (node.classList.contains("way-out")) return;
    const isFull = holds !== null && people >= holds;
    node.querySelector("circle").style.fill = isFull ? full : scale.colours[level] ?? "#fff";
    node.classList.toggle("dark", isFull || level >= scale.limits.length - DARK_FROM);
  }
}
