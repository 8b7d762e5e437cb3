// Ask the visitor for the server's token, if it needs one.

import { $, notify } from "./dom.js";
import { NeedsToken, loadToken, request, useToken } from "./server.js";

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

/** Send a GET and return the answer, asking for the token until the server accepts one. */
export async function requestWithToken(path) {
  for (let tries = 0; ; tries++) {
    try {
      const answer = await request(path);
      $("unlock").hidden = true;
      notify();
      return answer;
    } catch (error) {
      if (!(error instanceof NeedsToken)) throw error;
      if (!$("unlock").hidden) notify(error.message);
      useToken((!tries && loadToken()) || (await askForToken()));
    }
  }
}
