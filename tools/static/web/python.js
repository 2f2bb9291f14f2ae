// Gives requests to the worker, one at a time. It ends and replaces a worker that passes the budget, as a server does a child.

const LOOK_MILLISECONDS = 200;
const LONGEST_GAP_MILLISECONDS = 1000; // between two looks. In a longer one the device was asleep
// An iPad calls itself a Mac, and only its touch screen tells them apart. A worker cannot see that, so it is told.
const IS_IOS = /iPad|iPhone|iPod/.test(navigator.platform) || (navigator.platform === "MacIntel" && navigator.maxTouchPoints > 1);

export class Python {
  #settings;
  #onProgress;
  #worker = null;
  #ready = null;
  #startMilliseconds = 0;
  #queue = Promise.resolve();

  constructor(root, release, onProgress) {
    this.#settings = { root, release, isIos: IS_IOS };
    this.#onProgress = onProgress;
    this.#start();
  }

  // Gives { status, headers, body }, or null once the request is no longer wanted.
  respond(request, isWanted) {
    const response = this.#queue.then(() => this.#answer(request, isWanted));
    this.#queue = response.catch(() => {});
    return response;
  }

  async #answer(request, isWanted) {
    const stopped = {}; // the limit that each of this request's jobs has passed, by its number
    while (isWanted()) {
      await this.#ready;
      const { response, megabytes, failure, limit, job } = await this.#attempt({ ...request, stopped }, isWanted);
      // A full worker goes too, since its caches must not count against the next job.
      if (!response || megabytes > this.#settings.release.megabytes / 2) this.#start();
      if (response) return response;
      if (failure || stopped[job]) throw new Error(failure ?? `Past the limit of ${limit}`);
      stopped[job] = limit;
    }
    return null;
  }

  #attempt(request, isWanted) {
    let job = 0;
    let milliseconds = 0;
    let looked = performance.now();
    let watch;
    return new Promise((resolve) => {
      watch = setInterval(() => {
        milliseconds += Math.min(performance.now() - looked, LONGEST_GAP_MILLISECONDS);
        looked = performance.now();
        if (milliseconds > 1000 * this.#settings.release.seconds) resolve({ limit: "time", job });
        // Ending a job that nobody waits for costs a new start, so it may take as long as one.
        else if (!isWanted() && milliseconds > this.#startMilliseconds) resolve({});
      }, LOOK_MILLISECONDS);
      this.#worker.onmessage = ({ data }) => {
        if (data.job) [job, milliseconds] = [data.job, 0];
        else resolve({ ...data, job });
      };
      this.#worker.postMessage(request);
    }).finally(() => clearInterval(watch));
  }

  #start() {
    this.#worker?.terminate();
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#ready = new Promise((resolve, reject) => {
      let downloaded = performance.now();
      this.#worker.onerror = (event) => reject(new Error(event.message ?? "The worker did not load"));
      this.#worker.onmessage = ({ data }) => {
        if (data.progress) {
          downloaded = performance.now();
          this.#onProgress(...data.progress);
        } else if (data.isReady) {
          this.#startMilliseconds = performance.now() - downloaded;
          resolve();
        } else reject(new Error(data.failure ?? "Out of memory"));
      };
    });
    this.#ready.catch(() => {}); // the next request tells of it
    this.#worker.postMessage(this.#settings);
  }
}
