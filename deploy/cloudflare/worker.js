// Hands each letter that Cloudflare Email Routing receives to mail-ingress, byte for byte.

const REFUSED_FOR_GOOD = new Set([404, 413, 422]);
const RETRY_DELAYS_MS = [1000, 3000, 9000];

export default {
  async email(message, env) {
    const raw = await new Response(message.raw).arrayBuffer();
    let response = await post(message, raw, env);
    for (const delay of RETRY_DELAYS_MS) {
      if (response.status < 500) break;
      await new Promise((resolve) => setTimeout(resolve, delay));
      response = await post(message, raw, env);
    }
    if (response.ok) return;

    // Only Wulin's own verdict bounces a letter. A proxy's 404 says nothing about it.
    const isProblem = response.headers.get("Content-Type")?.startsWith("application/problem+json");
    if (isProblem && REFUSED_FOR_GOOD.has(response.status)) {
      message.setReject((await response.json()).detail);
      return;
    }
    // A Worker that throws has not accepted the letter, so it stays with the sender's server.
    throw new Error(`mail-ingress answered ${response.status}`);
  },
};

function post(message, raw, env) {
  // The envelope goes in headers, because proxies write URLs to their logs.
  return fetch(env.WULIN_WEBHOOK_URL, {
    method: "POST",
    redirect: "manual",
    headers: {
      Authorization: `Bearer ${env.WULIN_WEBHOOK_TOKEN}`,
      "Content-Type": "message/rfc822",
      "Envelope-From": encodeURIComponent(message.from || "<>"),
      "Envelope-To": encodeURIComponent(message.to),
    },
    body: raw,
  }).catch(() => new Response(null, { status: 503 }));
}
