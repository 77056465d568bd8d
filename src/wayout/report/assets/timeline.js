/** The events of a run: a mark for each over the slider, and a caption for the latest. */

import { make, seconds } from "./elements.js";

const MOST_MARKS = 60;
const MOST_TOLD = 3;

export class Timeline {
  constructor(track, caption, { events, duration }, seek) {
    Object.assign(this, { caption, events });
    caption.hidden = !events.length;
    for (const at of [...new Set(events.map((event) => event.at))].slice(0, MOST_MARKS)) {
      const incident = events.some((event) => event.at === at && event.kind === "incident");
      const mark = track.appendChild(make(incident ? "button.incident" : "button", "▼"));
      mark.title = mark.ariaLabel = `${seconds(at)}: ${this.#words(at)}`;
      mark.onclick = () => seek(at);
      // The slider's knob stops half its width short of each end.
      mark.style.left = `calc(8px + (100% - 16px) * ${at / (duration || 1)})`;
    }
  }

  show(time) {
    const at = this.events.findLast((event) => event.at <= time + 1e-6)?.at;
    this.caption.replaceChildren(...(at === undefined ? [] : [make("b", seconds(at)), " ", this.#words(at)]));
  }

  #words(at) {
    const texts = this.events.filter((event) => event.at === at).map((event) => event.text);
    return [...texts.slice(0, MOST_TOLD), ...(texts.length > MOST_TOLD ? ["…"] : [])].join(" · ");
  }
}
