// Start the workspace's jobs in the background callback, and follow them in the catalogue until they end.
{
  const watched = new Map(); // job id -> the page that it was started on
  const told = new Set();
  const DOING = { read: "Reading", train: "Training", tune: "Tuning", score: "Scoring" };
  let seen = [];
  let timer;
  let called = 0;
  let cutOff = false;
  let round = 0;
  let idleRounds = 0;

  // The server starts a worker only if a job is ready for one.
  const callWorker = () => som.set("job-request", { data: (called = Date.now()) });

  const conclude = (job) => {
    const page = som.page();
    const stayed = watched.get(job.id) === page;
    const waiting = document.querySelector("#_pages_content > .empty") && page;
    if (job.kind === "read" && job.status === "failed" && page === "") {
      const query = new URLSearchParams(location.search);
      query.set("failed", job.id);
      som.go(`./?${query}`);
    } else if (job.status !== "done") {
      const failed = job.status === "failed";
      som.notify({ text: job.message, error: failed, retry: failed });
      som.actions.retry = () =>
        som.ask(`api/jobs/${job.id}/retry`, { method: "POST" }).then((again) => som.followJobs(again.job), som.complain);
    } else if (job.kind === "read") {
      const href = `${waiting || "./"}?table=${job.id}`;
      if (waiting || page === "") som.go(href);
      else som.notify({ text: "Your table is ready.", link: "Open it", href });
    } else if (job.kind === "score") {
      const href = `score?run=${job.id}`;
      if (page === "score") som.go(href);
      else som.notify({ text: "Your new rows are scored.", link: "Open them", href });
    } else if (job.kind === "train") {
      const href = `${waiting || (stayed && page === "replay" ? "replay" : "map")}?run=${job.id}`;
      if (waiting || stayed || page === "train") som.go(href);
      else som.notify({ text: "Your map is ready.", link: "Open it", href });
    } else {
      som.set("job-done", { data: job.id });
    }
  };

  const poll = async () => {
    clearTimeout(timer);
    const mine = ++round;
    const query = new URLSearchParams([...[...watched.keys()].map((id) => ["watch", id]), ...seen.map((id) => ["seen", id])]);
    let jobs;
    try {
      jobs = await som.ask(`api/jobs?${query}`, { method: "POST" });
    } catch (error) {
      som.complain(error);
      cutOff = !error.refused || error.status >= 500;
      if (cutOff) timer = setTimeout(poll, 2000);
      return;
    }
    if (mine !== round) return;
    if (cutOff) som.actions.dismiss();
    cutOff = false;
    seen = [];
    for (const id of watched.keys()) if (!jobs.some((job) => job.id === id)) watched.delete(id); // it was deleted
    for (const job of jobs.reverse()) {
      if (job.active) {
        if (!watched.has(job.id)) watched.set(job.id, null);
      } else if (!told.has(job.id)) {
        conclude(job);
        told.add(job.id);
        watched.delete(job.id);
        seen.push(job.id);
      }
    }
    // A job has a place but no worker after a reload or a restart, or when the worker before it was killed.
    if (jobs.some((job) => job.position === 0) && Date.now() - called > 3000) callWorker();
    som.set("jobs", { data: jobs.filter((job) => job.active) });
    if (watched.size || seen.length) timer = setTimeout(poll, Math.min(60 + 15 * idleRounds++, 400));
  };

  som.followJobs = (id) => {
    if (id) {
      som.actions.dismiss();
      watched.set(id, som.page());
      callWorker();
    }
    idleRounds = 0;
    poll();
  };

  som.actions.cancel = () => {
    som.cancelUpload();
    for (const id of watched.keys()) som.ask(`api/jobs/${id}/cancel`, { method: "POST" }).then(poll, som.complain);
  };

  const describe = (job) =>
    job.position
      ? `Waiting: number ${job.position} in the queue`
      : `${job.doing ?? DOING[job.kind] ?? "Checking"} ${Math.floor(100 * job.progress)}%`;

  som.showJobs = (jobs) => {
    const job = jobs?.at(-1);
    return job ? [false, describe(job), String(job.progress)] : [true, "", "0"];
  };

  som.isTraining = (jobs) => Boolean(jobs?.some((job) => job.kind === "train"));

  som.showTraining = (jobs, figure) => {
    const job = jobs?.findLast((each) => each.kind === "train" || each.kind === "tune");
    if (!job) return [false, true, "0", "", window.dash_clientside.no_update];
    if (job.kind === "tune") return [true, false, String(job.progress), describe(job), window.dash_clientside.no_update];
    const points = job.curve ?? [];
    const line = { ...figure.data[0], x: points.map((point) => point[0]), y: points.map((point) => point[1]) };
    const layout = { ...figure.layout, yaxis: { ...figure.layout.yaxis, autorange: true, showticklabels: true } };
    return [true, false, String(job.progress), describe(job), { data: [line], layout }];
  };
}
