/**
 * Runs `work` one call at a time. Calls that come meanwhile collapse into one more run,
 * so a slider or a playhead is followed as fast as the work allows and always ends up current.
 */
export function latestOnly(work) {
  let running = null;
  let isWanted = false;
  return () => {
    isWanted = true;
    running ??= (async () => {
      try {
        while (isWanted) {
          isWanted = false;
          await work();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}
