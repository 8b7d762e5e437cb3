// Starts a MiniWoB++ page's episode, and keeps its first result. The file is one function of the seed.
(seed) => {
  const style = document.createElement("style");
  style.textContent = `
    #reward-display, #click-canvas, #reward-reason, #sync-task-cover { display: none !important }
    html { scrollbar-width: none }`;
  document.head.append(style);

  // The page would start another episode at the next click, and forget this one's reward.
  const endEpisode = core.endEpisode;
  core.endEpisode = (...result) => {
    endEpisode(...result);
    if (WOB_DONE_GLOBAL) window.__truegymReward ??= Number(WOB_RAW_REWARD_GLOBAL);
  };

  core.EPISODE_MAX_TIME = 2 ** 31 - 1;
  core.countdownTimer = () => {};
  core.setDataMode("train");
  Math.seedrandom(seed);
  core.startEpisodeReal();
}
