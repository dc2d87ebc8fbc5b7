// Runs inside the rendered page, and reports what is there. The rules are judged in rules.ts.
/* global document, getComputedStyle, Image, OffscreenCanvas, setTimeout, window, XMLSerializer */
/* eslint-disable no-unused-vars */

// Only the layout is read from the page, and painting each frame would take a third of the time.
document.documentElement.style.opacity = 0;

/** Goes to a frame as Remotion's renderer does. */
async function seek(frame) {
  window.remotion_setFrame(frame, 'GpuTiming', 0);
  while (!window.remotion_renderReady) await new Promise((wake) => setTimeout(wake, 1));
  await document.fonts.ready;
}

/** What lies behind the text. The page draws it several times faster than it gives a screenshot. */
async function pictureWithoutText(video) {
  const copy = video.cloneNode(true);
  for (const it of copy.querySelectorAll('text, style')) it.remove();
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

/** Inspects a copy of the picture that `plant` has changed, and then puts the picture back. */
async function inspectWith(plant) {
  const video = document.querySelector('[data-part=video]');
  const copy = video.cloneNode(true);
  video.replaceWith(copy);
  plant();
  return inspect().finally(() => copy.replaceWith(video));
}

let canvas;

async function inspect() {
  const video = document.querySelector('[data-part=video]');
  const image = await pictureWithoutText(video);
  canvas ??= new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
  canvas.reset();
  canvas.drawImage(image, 0, 0);

  const boxOf = (element) => element.getBoundingClientRect().toJSON();
  const rgbOf = (css) =>
    css
      .match(/[\d.]+/g)
      ?.slice(0, 3)
      .map(Number);
  const sideOf = (element) => element.closest('[data-side]')?.dataset.side;
  const pixelAt = (x, y) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)];

  function opacityOf(element) {
    let opacity = Number(getComputedStyle(element).fillOpacity);
    for (let it = element; it !== document.documentElement; it = it.parentElement)
      opacity *= Number(getComputedStyle(it).opacity);
    return opacity;
  }

  /** The darkest and the lightest of each channel behind the letters. */
  function backdropOf({ left, top, width, height }) {
    const { data } = canvas.getImageData(left, top + height * 0.14, Math.max(1, width), height * 0.8);
    const [low, high] = [
      [255, 255, 255],
      [0, 0, 0],
    ];
    const pixels = new Uint32Array(data.buffer);
    for (let at = 0; at < data.length; at += 4) {
      if (at > 0 && pixels[at / 4] === pixels[at / 4 - 1]) continue;
      for (let channel = 0; channel < 3; channel++) {
        low[channel] = Math.min(low[channel], data[at + channel]);
        high[channel] = Math.max(high[channel], data[at + channel]);
      }
    }
    return { low, high };
  }

  function isCovered({ left, top, width, height }) {
    return [0.05, 0.25, 0.5, 0.75, 0.95].some((share) =>
      document.elementFromPoint(left + width * share, top + height / 2)?.matches('rect, path, circle, image'),
    );
  }

  const all = (selector) => [...video.querySelectorAll(selector)];
  return {
    frame: { width: image.width, height: image.height },
    fontsLoaded: [...document.fonts].filter((font) => font.status === 'loaded').map((font) => font.family),
    texts: all('text').map((element) => {
      const box = boxOf(element);
      const style = getComputedStyle(element);
      return {
        text: element.textContent,
        role: element.dataset.role,
        side: sideOf(element),
        part: element.closest('[data-part]').dataset.part,
        font: style.fontFamily,
        size: parseFloat(style.fontSize) * element.getScreenCTM().a,
        colors: [element, ...element.children].map((it) => rgbOf(getComputedStyle(it).fill)),
        opacity: opacityOf(element),
        box,
        backdrop: backdropOf(box),
        covered: isCovered(box),
      };
    }),
    bars: all('[data-measures]').map((element) => {
      const box = element.getBBox();
      const style = getComputedStyle(element);
      return {
        measures: element.dataset.measures,
        side: sideOf(element),
        backdrop: rgbOf(getComputedStyle(video.querySelector('[data-part=lanes] rect')).fill),
        left: box.x,
        right: box.x + box.width,
        color:
          style.stroke === 'none'
            ? pixelAt(box.x + box.width - Math.min(12, box.width / 2), box.y + box.height - 8)
            : rgbOf(style.stroke),
      };
    }),
    markers: Object.fromEntries(
      all('[data-marker]').map((it) => [it.dataset.marker, it.getBBox().x + it.getBBox().width / 2]),
    ),
    medians: all('[data-median]').map((it) => it.getBBox().x),
    rows: all('[data-row-bar]').map((bar) => ({
      figure: bar.parentElement.querySelectorAll('text')[1]?.textContent ?? '',
      width: bar.getBBox().width,
    })),
    logos: all('image').map(boxOf),
    marks: all('[data-mark]').map((element) => element.dataset.mark),
    lit: all('[data-lit]').at(-1)?.dataset.lit,
  };
}
