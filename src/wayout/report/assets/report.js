/** Starts the replay and the stories of a run's report, whichever it has. */

import { Replay } from "./replay.js";
import { Story } from "./story.js";
import { unpack } from "./unpack.js";

export async function enliven(page) {
  const [frames, stories] = ["frames", "stories"].map((id) => page.getElementById(id)?.textContent);
  const [run, told] = await Promise.all([frames && unpack(frames), stories && unpack(stories)]);
  const replay = run && new Replay(page.getElementById("player"), run);
  if (!told) return;
  const story = new Story(page.getElementById("story"), told, replay);
  for (const link of page.querySelectorAll("[data-person]")) link.onclick = () => story.show(Number(link.dataset.person));
}
