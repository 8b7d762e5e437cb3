// Runs before every page's own scripts: gives it a clock that we advance, and makes its screenshots repeatable.
// The file is one function, called with the time at which the clock starts.
(startTime) => {
  const FRAME_MS = 16;
  const MAX_SCROLL_FRAMES = 12;
  const nextFrame = window.requestAnimationFrame.bind(window);
  const RealDate = Date;
  const timers = new Map();
  let elapsed = 0;
  let lastTimer = 0;
  let depth = 0;

  const parentClock = () => {
    try {
      return window.parent === window ? undefined : window.parent.__truegym;
    } catch {
      return undefined;
    }
  };
  const origin = parentClock()?.now() ?? startTime;
  const now = () => origin + elapsed;

  function schedule(callback, delay, args, repeats) {
    // As in a browser, timers that set timers are slowed, so that a chain of them cannot stop the clock.
    const wait = Math.max(Math.floor(Number(delay)) || 0, repeats || depth > 4 ? 4 : 0);
    const run = typeof callback === "function" ? () => callback.apply(window, args) : () => (0, eval)(String(callback));
    timers.set(++lastTimer, { due: elapsed + wait, run, every: repeats ? wait : 0, depth: depth + 1 });
    return lastTimer;
  }
  const cancel = (id) => void timers.delete(Number(id));
  const untilFrame = () => FRAME_MS - (elapsed % FRAME_MS);

  Object.assign(window, {
    setTimeout: (callback, delay, ...args) => schedule(callback, delay, args, false),
    setInterval: (callback, delay, ...args) => schedule(callback, delay, args, true),
    requestAnimationFrame: (callback) => schedule(() => callback(elapsed), untilFrame(), [], false),
    requestIdleCallback: (callback) => schedule(callback, 1, [{ didTimeout: false, timeRemaining: () => 50 }], false),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
    Date: new Proxy(RealDate, {
      apply: () => new RealDate(now()).toString(),
      construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [now()], subclass),
    }),
  });
  RealDate.now = now;
  performance.now = () => elapsed;

  // Lets promises and messages that a timer started run before the next timer does.
  function nextTask() {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    });
  }

  function earliest(end) {
    let found;
    for (const entry of timers) if (entry[1].due <= end && (!found || entry[1].due < found[1].due)) found = entry;
    return found;
  }

  async function runTimers(milliseconds) {
    const end = elapsed + milliseconds;
    for (let entry; (entry = earliest(end)); ) {
      const [id, timer] = entry;
      elapsed = timer.due;
      depth = timer.depth;
      if (timer.every) timer.due += timer.every;
      else timers.delete(id);
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      await nextTask();
    }
    depth = 0;
    elapsed = end;
  }

  // Returns whether any animation ended, since the page may react to that in the next frame.
  function endAnimations() {
    const running = document.getAnimations().filter((animation) => animation.playState === "running");
    for (const animation of running) {
      try {
        animation.finish();
      } catch {
        animation.pause(); // It is endless.
        animation.currentTime = 0;
      }
    }
    return running.length > 0;
  }

  function childClocks() {
    return Array.from({ length: window.length }, (_, index) => {
      try {
        return window[index].__truegym;
      } catch {
        return undefined;
      }
    }).filter(Boolean);
  }

  // Returns whether another frame is needed. The timers of a child frame run after its parent's.
  async function advance(milliseconds) {
    await runTimers(milliseconds);
    let moved = endAnimations();
    for (const child of childClocks()) moved = (await Promise.race([child.advance(milliseconds), child.gone])) || moved;
    return moved;
  }

  // Scroll, resize and animation events are delivered with a frame, so wait for one first.
  async function settle(milliseconds) {
    await new Promise(nextFrame);
    let moved = await advance(milliseconds);
    for (let round = 0; moved && round < 4; round++) {
      await new Promise(nextFrame);
      moved = await advance(0);
    }
    scrolled = false;
  }

  // The wheel scrolls on another thread, and on a busy machine the scroll event comes some frames later.
  // Where nothing can scroll, it never comes.
  let scrolled = false;
  addEventListener("scroll", () => (scrolled = true), true);
  async function awaitScroll() {
    for (let frame = 0; !scrolled && frame < MAX_SCROLL_FRAMES; frame++) await new Promise(nextFrame);
    scrolled = false;
  }

  const gone = new Promise((resolve) => addEventListener("pagehide", () => resolve(false)));
  const writeText = navigator.clipboard?.writeText.bind(navigator.clipboard);
  Object.defineProperty(window, "__truegym", { value: Object.freeze({ now, advance, settle, awaitScroll, gone, copy: writeText }) });

  // The browser's own pop-ups can't be captured or clicked. Drop-down lists are drawn in the page
  // instead, and dates are typed.
  const style = new CSSStyleSheet();
  style.replaceSync(`
    select:not([multiple], [size]), select:not([multiple], [size])::picker(select) { appearance: base-select !important }
    :where(select:not([multiple], [size])) { white-space: nowrap }
    ::-webkit-calendar-picker-indicator { display: none !important }
    * { caret-animation: manual !important; scroll-behavior: auto !important }`);
  document.adoptedStyleSheets = [style];

  // On Linux a middle click pastes the last selection, from a second clipboard that no reset can clear.
  let afterMiddleClick = false;
  addEventListener("mouseup", (event) => (afterMiddleClick = event.button === 1), true);
  addEventListener("keydown", () => (afterMiddleClick = false), true);
  addEventListener("paste", (event) => afterMiddleClick && (event.preventDefault(), event.stopImmediatePropagation()), true);

  // There is one tab, so whatever would open another opens here.
  const stayInTab = (element) => element?.target === "_blank" && (element.target = "_top");
  addEventListener("click", (event) => stayInTab(event.target.closest?.("a, area")), true);
  addEventListener("submit", (event) => stayInTab(event.target), true);
  window.open = (address) => (address && window.top.location.assign(new URL(address, document.baseURI)), null);
}
