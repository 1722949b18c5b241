// Play a replay. The next frame is asked for once the last is shown, so a large map is slow but skips none.
{
  const PAUSE = 220;
  let frame = { value: 0, last: 0 };
  let playing = null; // the button, while it says "Pause"
  let timer;

  const setPlaying = (button) => {
    if (playing) playing.textContent = "Play";
    playing = button;
    if (playing) playing.textContent = "Pause";
    clearTimeout(timer);
  };

  const advance = () => playing?.isConnected && som.set("frame", { value: frame.value < frame.last ? frame.value + 1 : 0 });

  som.actions.play = () => {
    setPlaying(playing?.isConnected ? null : document.querySelector("#play button"));
    advance();
  };

  som.frameShown = (_figure, value, last) => {
    frame = { value, last };
    clearTimeout(timer);
    if (value >= last) setPlaying(null);
    else timer = setTimeout(advance, PAUSE);
  };
}
