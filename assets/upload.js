// Send a file straight to the server, with progress. It is never read into the page's memory.
{
  let request;

  som.cancelUpload = () => request?.abort();

  const send = (file) => {
    const { limitMb, url } = document.getElementById("drop-zone").dataset;
    const limit = Number(limitMb);
    if (file.size > limit * 1e6) {
      const text = `${file.name} is larger than the limit of ${limit.toLocaleString("en")} MB (SOM_MAX_FILE_MB).`;
      return som.notify({ text, error: true });
    }
    som.cancelUpload();
    const show = (progress) => som.set("jobs", { data: [{ doing: "Uploading", progress }] });
    const mine = (request = new XMLHttpRequest());
    mine.open("POST", `${url}&${som.query({ name: file.name })}`);
    mine.responseType = "json";
    mine.upload.onprogress = (event) => show(event.loaded / (event.total || 1));
    mine.onabort = () => som.set("jobs", { data: [] });
    mine.onload = mine.onerror = () => {
      if (mine.response?.job) return som.set("job-started", { data: mine.response.job });
      mine.onabort();
      if (mine.response?.href) return som.go(mine.response.href);
      som.notify({ text: mine.response?.error ?? "The upload was cut short; try it again.", error: true });
    };
    show(0);
    mine.send(file);
  };

  new MutationObserver(() => {
    const slot = document.getElementById("file-slot");
    if (!slot || slot.firstChild) return;
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.onchange = () => {
      if (input.files.length) send(input.files[0]);
      input.value = ""; // so that choosing the same name again is a change
    };
    slot.append(input);
  }).observe(document.body, { childList: true, subtree: true });

  // A page with a drop zone takes a drop. Elsewhere the browser must not leave the app to show the file.
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const zone = document.getElementById("drop-zone");
      zone?.classList.toggle("over", name === "dragover");
      if (zone && name === "drop" && event.dataTransfer.files.length) send(event.dataTransfer.files[0]);
    });
  }
}
