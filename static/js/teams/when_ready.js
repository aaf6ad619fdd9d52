// A plain script, not a module: it must be listening before the page's modules start to run.

document.addEventListener("video-ready", async ({ detail }) => {
  const { showComments } = await import("./comments.js");
  showComments(detail);
});
