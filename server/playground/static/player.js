// One environment's episodes, whoever plays them: the visitor, the reference or the model.
// An episode is {who, arguments, frames}; a frame is {observation, action, reply}.

import { exactJson } from "./json.js";
import { Channel, SessionLost, request } from "./server.js";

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
    if (this.waiting) this.stop();
    return this.#attempt("Setting up the task", async (current) => {
      const observation = await this.#send([], ["reset", resetArguments], current);
      this.#open("you", resetArguments, { observation });
    });
  }

  async act(action) {
    if (!this.canAct) return;
    const { arguments: resetArguments, frames } = this.episode;
    const past = [["reset", resetArguments], ...frames.slice(1).map((frame) => ["step", frame.action])];
    await this.#attempt("Running", async (current) => {
      this.#add({ action, observation: await this.#send(past, ["step", action], current) });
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
      for (let count = 0, done = false; !done; count++) {
        const frame = await current(channel.next());
        if (!frame || frame.error) throw new Error(frame?.error ?? "the connection to the server was lost");
        if (count) this.#add(fromServer(frame));
        else this.#open("the model", resetArguments, frame);
        done = frame.observation.done;
      }
      this.#hangUp();
    });
  }

  /** Give the session back, and ignore whatever is still on its way. */
  stop() {
    this.#run++;
    this.#hangUp();
    this.waiting = "";
  }

  #hangUp() {
    this.#channel?.close();
    this.#channel = null;
  }

  /** Send one message. Where the session was closed meanwhile, `past` first brings a new one to the same point. */
  async #send(past, message, current) {
    if (this.#channel) {
      try {
        return await current(this.#channel.call(...message));
      } catch (error) {
        if (!(error instanceof SessionLost)) throw error;
      }
    }
    this.#channel = new Channel(`${this.name}/ws`);
    for (const earlier of past) await current(this.#channel.call(...earlier));
    return current(this.#channel.call(...message));
  }

  /** Run `work`. It awaits through `current`, which throws once something newer has begun. */
  async #attempt(waiting, work) {
    const run = ++this.#run;
    const current = (promise) =>
      promise.finally(() => {
        if (run !== this.#run) throw new Error("superseded");
      });
    this.waiting = waiting;
    this.events.waited();
    const error = await work(current).catch((thrown) => thrown);
    if (run !== this.#run) return;
    // After a failure nobody knows which episode the session holds.
    if (error) this.#hangUp();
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
