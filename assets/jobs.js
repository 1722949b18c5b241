// Start the workspace's jobs in the background callback, and follow them in the catalogue until they end.
{
  const watched = new Map(); // job id -> the page that it was started on
  const launched = new Set();
  const told = new Set();
  const DOING = { read: "Reading", train: "Training", tune: "Tuning", score: "Scoring" };
  let seen = [];
  let timer;
  let round = 0;
  let idleRounds = 0;

  const launch = (id) => {
    launched.add(id);
    som.set("job-request", { data: id });
  };

  const conclude = (job) => {
    const stayed = watched.get(job.id) === location.pathname;
    const waiting = document.querySelector("#_pages_content > .empty") && location.pathname;
    if (job.kind === "read" && job.status === "failed" && location.pathname === "/") {
      const query = new URLSearchParams(location.search);
      query.set("failed", job.id);
      som.go(`/?${query}`);
    } else if (job.status !== "done") {
      som.notify({ text: job.message, error: job.status === "failed" });
    } else if (job.kind === "read") {
      const href = `${waiting || "/"}?table=${job.id}`;
      if (waiting || location.pathname === "/") som.go(href);
      else som.notify({ text: "Your table is ready.", link: "Open it", href });
    } else if (job.kind === "score") {
      const href = `/score?run=${job.id}`;
      if (location.pathname === "/score") som.go(href);
      else som.notify({ text: "Your new rows are scored.", link: "Open them", href });
    } else if (job.kind === "train") {
      const href = `${waiting || (stayed && location.pathname === "/replay" ? "/replay" : "/map")}?run=${job.id}`;
      if (waiting || stayed || location.pathname === "/train") som.go(href);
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
      jobs = await som.ask(`/api/jobs?${query}`, { method: "POST" });
    } catch (error) {
      som.complain(error);
      if (!error.refused) timer = setTimeout(poll, 3000);
      return;
    }
    if (mine !== round) return;
    seen = [];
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
    // A job is still "new" if the page was reloaded before it could start it.
    const orphan = jobs.find((job) => job.status === "new" && !launched.has(job.id));
    if (orphan) launch(orphan.id);
    som.set("jobs", { data: jobs.filter((job) => job.active) });
    if (watched.size || seen.length) timer = setTimeout(poll, Math.min(60 + 15 * idleRounds++, 400));
  };

  som.followJobs = (id) => {
    if (id) {
      som.actions.dismiss();
      watched.set(id, location.pathname);
      launch(id);
    }
    idleRounds = 0;
    poll();
  };

  som.actions.cancel = () => {
    som.cancelUpload();
    for (const id of watched.keys()) som.ask(`/api/jobs/${id}/cancel`, { method: "POST" }).then(poll, som.complain);
  };

  const describe = (job) =>
    job.status === "waiting"
      ? "Waiting for a free place"
      : `${job.doing ?? DOING[job.kind] ?? "Checking"} ${Math.floor(100 * job.progress)}%`;

  som.showJobs = (jobs) => {
    const job = jobs?.at(-1);
    return job ? [false, describe(job), String(job.progress)] : [true, "", "0"];
  };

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
