// One environment's episodes, whoever plays them: the visitor, the reference or the model.
// An episode is {who, arguments, frames}; a frame is {observation, action, reply}.

import { exactJson } from "./json.js";
import { Channel, request } from "./server.js";

const MILLISECONDS_A_FRAME = { most: 1300, least: 350, inAll: 14000 };

const fromServer = (frame) => ({ ...frame, action: frame.action && exactJson(frame.action) });

export class Player {
  episode = null;
  /** What is being waited for, or "". */
  waiting = "";
  #channel = null;
  #run = 0;

  /** `events` has `opened(episode)`, `advanced(episode)`, `waited()` and `failed(error)`. */
  constructor(name, events) {
    this.name = name;
    this.events = events;
  }

  get canAct() {
    return !this.waiting && this.episode?.who === "you" && !this.episode.frames.at(-1).observation.done;
  }

  start(resetArguments) {
    if (this.waiting || this.#channel?.closed) this.stop();
    return this.#attempt("Setting up the task", async (current) => {
      const observation = await this.#replay(this.#channel, resetArguments, [], current);
      this.#open("you", resetArguments, { observation });
    });
  }

  async act(action) {
    if (!this.canAct) return;
    await this.#attempt("Running", async (current) => {
      // The server closes an idle session. The episode's actions bring a new one to the same point.
      if (this.#channel?.closed ?? true) await this.#replay(null, this.episode.arguments, this.episode.frames.slice(1), current);
      this.#add({ action, observation: await current(this.#channel.call("step", action)) });
    });
  }

  watchReference(resetArguments) {
    this.stop();
    return this.#attempt("The reference is playing", async (current) => {
      const path = `${this.name}/playground/reference?task_id=${encodeURIComponent(resetArguments.task_id)}`;
      const [first, ...rest] = (await current(request(path, {}))).map(fromServer);
      const { most, least, inAll } = MILLISECONDS_A_FRAME;
      const pause = Math.max(least, Math.min(most, inAll / rest.length));
      this.#open("the reference", resetArguments, first);
      for (const frame of rest) {
        await current(new Promise((resolve) => setTimeout(resolve, pause)));
        this.#add(frame);
      }
    });
  }

  watchModel(resetArguments) {
    this.stop();
    return this.#attempt("The model is playing", async (current) => {
      const query = `task_id=${encodeURIComponent(resetArguments.task_id)}`;
      const channel = (this.#channel = new Channel(`${this.name}/playground/model?${query}`));
      try {
        for (let count = 0, done = false; !done; count++) {
          const frame = await current(channel.next());
          if (!frame || frame.error) throw new Error(frame?.error ?? "the connection to the server was lost");
          if (count) this.#add(fromServer(frame));
          else this.#open("the model", resetArguments, frame);
          done = frame.observation.done;
        }
      } finally {
        channel.close();
      }
    });
  }

  /** Give the session back, and ignore whatever is still on its way. */
  stop() {
    this.#run++;
    this.#channel?.close();
    this.#channel = null;
    this.waiting = "";
  }

  /** Reset and take the steps of `frames`. A session that fails halfway is given up, since it may hold any episode. */
  async #replay(open, resetArguments, frames, current) {
    const channel = (this.#channel = open ?? new Channel(`${this.name}/ws`));
    try {
      let observation = await current(channel.call("reset", resetArguments));
      for (const { action } of frames) observation = await current(channel.call("step", action));
      return observation;
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  /** Run `work`. It awaits through `current`, which throws once something newer has begun. */
  async #attempt(waiting, work) {
    const run = ++this.#run;
    const current = async (promise) => {
      const value = await promise;
      if (run !== this.#run) throw new Error("superseded");
      return value;
    };
    this.waiting = waiting;
    this.events.waited();
    const error = await work(current).catch((thrown) => thrown);
    if (run !== this.#run) return;
    this.waiting = "";
    this.events.waited();
    if (error) this.events.failed(error);
  }

  #open(who, resetArguments, frame) {
    this.episode = { who, arguments: resetArguments, frames: [frame] };
    this.events.opened(this.episode);
    this.events.advanced(this.episode);
  }

  #add(frame) {
    this.episode.frames.push(frame);
    this.events.advanced(this.episode);
  }
}
