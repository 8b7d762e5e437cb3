// Run one environment's episodes, played by the visitor, the reference or the model.
// An episode is {who, arguments, frames}; a frame is {observation, action, reply}.

import { parseExactJson } from "./json.js";
import { Channel, SessionLost, request } from "./server.js";

const MIN_MS_PER_FRAME = 350;
const MAX_MS_PER_FRAME = 1300;
const TARGET_MS_PER_EPISODE = 14000;

const parseFrame = (frame) => ({ ...frame, action: frame.action && parseExactJson(frame.action) });

export class Player {
  episode = null;
  /** What is being waited for, or "". */
  waiting = "";
  #channel = null;
  #run = 0;

  /** `events` has `onOpen(episode)`, `onFrame(episode)`, `onWaitChange()` and `onError(error)`. */
  constructor(name, events) {
    this.name = name;
    this.events = events;
  }

  get canAct() {
    return !this.waiting && this.episode?.who === "you" && !this.episode.frames.at(-1).observation.done;
  }

  start(resetArguments) {
    if (this.waiting) this.stop();
    return this.#perform("Setting up the task", async (guard) => {
      const observation = await this.#send([], ["reset", resetArguments], guard);
      this.#open("you", resetArguments, { observation });
    });
  }

  async act(action) {
    if (!this.canAct) return;
    const { arguments: resetArguments, frames } = this.episode;
    const past = [["reset", resetArguments], ...frames.slice(1).map((frame) => ["step", frame.action])];
    await this.#perform("Running", async (guard) => {
      this.#add({ action, observation: await this.#send(past, ["step", action], guard) });
    });
  }

  watchReference(resetArguments) {
    this.stop();
    return this.#perform("The reference is playing", async (guard) => {
      const path = `${this.name}/playground/reference?task_id=${encodeURIComponent(resetArguments.task_id)}`;
      const [first, ...rest] = (await guard(request(path, {}))).map(parseFrame);
      const pause = Math.max(MIN_MS_PER_FRAME, Math.min(MAX_MS_PER_FRAME, TARGET_MS_PER_EPISODE / rest.length));
      this.#open("the reference", resetArguments, first);
      for (const frame of rest) {
        await guard(new Promise((resolve) => setTimeout(resolve, pause)));
        this.#add(frame);
      }
    });
  }

  watchModel(resetArguments) {
    this.stop();
    return this.#perform("The model is playing", async (guard) => {
      const query = `task_id=${encodeURIComponent(resetArguments.task_id)}`;
      const channel = (this.#channel = new Channel(`${this.name}/playground/model?${query}`));
      for (let count = 0, done = false; !done; count++) {
        const frame = await guard(channel.next());
        if (!frame || frame.error) throw new Error(frame?.error ?? "the connection to the server was lost");
        if (count) this.#add(parseFrame(frame));
        else this.#open("the model", resetArguments, frame);
        done = frame.observation.done;
      }
      this.#disconnect();
    });
  }

  /** Close the session, and ignore any reply that is still pending. */
  stop() {
    this.#run++;
    this.#disconnect();
    this.waiting = "";
  }

  #disconnect() {
    this.#channel?.close();
    this.#channel = null;
  }

  /** Send one message. If the session has closed, first replay `past` in a new one. */
  async #send(past, message, guard) {
    if (this.#channel) {
      try {
        return await guard(this.#channel.call(...message));
      } catch (error) {
        if (!(error instanceof SessionLost)) throw error;
      }
    }
    this.#channel = new Channel(`${this.name}/ws`);
    for (const earlier of past) await guard(this.#channel.call(...earlier));
    return guard(this.#channel.call(...message));
  }

  /** Run `work`. It must wrap each promise in `guard`, which throws if newer work has started since. */
  async #perform(waiting, work) {
    const run = ++this.#run;
    const guard = (promise) =>
      promise.finally(() => {
        if (run !== this.#run) throw new Error("superseded");
      });
    this.waiting = waiting;
    this.events.onWaitChange();
    const error = await work(guard).catch((thrown) => thrown);
    if (run !== this.#run) return;
    // After a failure, the session's state is unknown.
    if (error) this.#disconnect();
    this.waiting = "";
    this.events.onWaitChange();
    if (error) this.events.onError(error);
  }

  #open(who, resetArguments, frame) {
    this.episode = { who, arguments: resetArguments, frames: [frame] };
    this.events.onOpen(this.episode);
    this.events.onFrame(this.episode);
  }

  #add(frame) {
    this.episode.frames.push(frame);
    this.events.onFrame(this.episode);
  }
}
