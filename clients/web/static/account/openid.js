// Sign-in by OpenID Connect's implicit flow: the browser goes to the provider, and comes back with an
// ID token after the address's "#". That needs no secret, and no script from another host. The page
// checks that the answer is to its own request; the server checks the token itself.

import { randomToken } from "../game/seats.js";
import { tabStore } from "../storage.js";

/** @typedef {{idToken: string, seconds: number}} Grant */

/** @param {SignInOffer} offer */
export function leaveToSignIn({ authorizationEndpoint, clientId }) {
  const [state, nonce] = [randomToken(), randomToken()];
  tabStore.set("sign-in", JSON.stringify({ state, nonce, link: location.hash }));
  const target = new URL(authorizationEndpoint);
  const query = {
    response_type: "id_token",
    scope: "openid",
    client_id: clientId,
    redirect_uri: location.origin + location.pathname,
    state,
    nonce,
  };
  for (const [name, value] of Object.entries(query)) target.searchParams.set(name, value);
  location.assign(target);
}

/**
 * Takes the provider's answer out of the address, and puts back the link that was there before.
 * @returns {Grant | null} Null if the address holds no answer.
 */
export function returnFromSignIn() {
  const answer = new URLSearchParams(location.hash.slice(1));
  if (!answer.has("id_token") && !answer.has("error")) return null;
  const asked = JSON.parse(tabStore.get("sign-in") || "{}");
  tabStore.set("sign-in", "");
  history.replaceState(null, "", asked.link || "#");
  const unasked = new Error("This answer is not to a sign-in that this tab began.");
  if (answer.get("state") !== asked.state) throw unasked;
  const idToken = answer.get("id_token");
  if (!idToken) {
    throw new Error(`The provider says: ${answer.get("error_description") ?? answer.get("error")}`);
  }
  const { nonce, exp, iat } = claimsOf(idToken);
  if (nonce !== asked.nonce) throw unasked;
  // A lifetime and not a time, since this device's clock may be wrong.
  return { idToken, seconds: exp - iat };
}

/** @param {string} idToken */
function claimsOf(idToken) {
  try {
    return JSON.parse(atob(idToken.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    throw new Error("The provider's token cannot be read.");
  }
}
