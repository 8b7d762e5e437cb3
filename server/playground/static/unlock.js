// Get past the server's token, if it has one.

import { $, notify } from "./dom.js";
import { NeedsToken, rememberedToken, request, useToken } from "./server.js";

function askForToken() {
  const { token } = $("unlock").elements;
  $("unlock").hidden = false;
  token.focus();
  token.select();
  return new Promise((resolve) => {
    $("unlock").onsubmit = (event) => {
      event.preventDefault();
      resolve(token.value.trim());
    };
  });
}

/** The answer to a GET, for which the visitor may first have to give the token. */
export async function unlocked(path) {
  for (let tries = 0; ; tries++) {
    try {
      const answer = await request(path);
      $("unlock").hidden = true;
      notify();
      return answer;
    } catch (error) {
      if (!(error instanceof NeedsToken)) throw error;
      if (!$("unlock").hidden) notify(error.message);
      useToken((!tries && rememberedToken()) || (await askForToken()));
    }
  }
}
