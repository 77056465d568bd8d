/** The facts and columns in a text that `wayout.report.packing` wrote. */
export async function unpack(text) {
  const binary = atob(text), deflated = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) deflated[i] = binary.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = data.indexOf(10) + 1;
  const { columns, ...run } = JSON.parse(new TextDecoder().decode(data.subarray(0, start)));
  for (const { name, length, bytes, low, step } of columns) {
    const column = (run[name] = new (step === 1 ? Int32Array : Float64Array)(length));
    for (let i = 0, steps = 0; i < length; i++) {
      let zigzag = 0;
      for (let byte = 0; byte < bytes; byte++) zigzag |= data[start + byte * length + i] << (8 * byte);
      steps += (zigzag >>> 1) ^ -(zigzag & 1);
      column[i] = low + steps * step;
    }
    start += bytes * length;
  }
  if (run.times) run.times[run.times.length - 1] = run.duration;
  return run;
}
