"""Makes the README's pictures from real play: python -m tests.benchmarks.capture

A scripted player fights bots in the real window, and the liveliest few seconds become docs/images/play.gif.
"""

import argparse
import math
from collections import deque
from pathlib import Path

import pygame
from PIL import Image, ImageOps

from game.client import events
from game.sim.combat.characters import Slot
from game.view import palette
from tests.benchmarks.puppet import Puppet, match_of, run_window

GIF_SIZE = (640, 360)
GIF_FRAME = 0.06  # seconds
GIF_FRAMES = 60
GIF_COLOURS = 76
MOST_BYTES = 2_200_000
STILL_BITS = 6  # of each primary colour
PAN_COST = 1.2  # of interest, for a frame in which the camera moves, which is large in a GIF
NEAR = 6.5  # units from the middle of the screen
WARM_UP = 10  # seconds, for the score to get going
WORTH = {
    events.Attack: 1,
    events.Dash: 1,
    events.Hit: 1,
    events.KnockOut: 2,
    events.Blocked: 2,
    events.Parried: 8,
}
SLOT_WORTH = {Slot.ATTACK: 1, Slot.SKILL: 3, Slot.SPECIAL: 6}


class Director:
    """Keeps the best run of frames so far, and the best single frame."""

    def __init__(self, seconds, seed):
        self.clip, self.still = [], None
        self._best_clip = self._best_still = 0
        self._recent = deque(maxlen=GIF_FRAMES)
        self._puppet = Puppet(seed)
        self._seconds = seconds
        self._time = self._interest = self._hit_at = 0.0
        self._due = WARM_UP
        self._corner = 0, 0  # of the camera, at the last shot

    def each_frame(self, app, frame, dt):
        app.settings.seen_controls, app.settings.shake = True, False
        frame(dt)
        if not (match := match_of(app)):
            return
        self._puppet.play(match.world_view, dt)
        self._time += dt
        world = match.world_view.world
        if any(isinstance(event, events.Hit) and event.fighter is world.me for event in world.events):
            self._hit_at = self._time
        if self._time > WARM_UP:
            self._interest += sum(interest(event, match.world_view) for event in world.events)
        if self._time >= self._due:
            self._due += GIF_FRAME
            self._shoot(app.surface, world, match.world_view.camera)
        if self._time > WARM_UP + self._seconds:
            app.quit()

    def _shoot(self, surface, world, camera):
        score, self._interest = self._interest, 0
        before, self._corner = self._corner, (camera.left, camera.top)
        score -= PAN_COST * (before != self._corner)
        if not world.me.alive:
            self._recent.clear()
            return
        is_central = math.dist((world.me.x, world.me.y), (camera.x, camera.y)) < NEAR / 2
        moment = spectacle(world) if is_central and self._time > self._hit_at + 0.5 else 0
        if moment > self._best_still and len(self._recent) > GIF_FRAMES // 3:
            self._best_still, self.still = moment, surface.copy()
        self._recent.append((pygame.transform.smoothscale(surface, GIF_SIZE), score))
        total = sum(earlier for _, earlier in self._recent)
        if len(self._recent) == GIF_FRAMES and total > self._best_clip:
            self._best_clip, self.clip = total, [picture for picture, _ in self._recent]


def interest(event, world_view):
    worth = WORTH.get(type(event))
    if (
        not worth
        or math.dist((event.fighter.x, event.fighter.y), (world_view.camera.x, world_view.camera.y)) > NEAR
    ):
        return 0
    own = world_view.world.me is getattr(event, "by", event.fighter)
    worth *= SLOT_WORTH[event.slot] if isinstance(event, events.Attack) else 1
    return worth * (2 if own else 1)


def spectacle(world):
    """How many different attacks are in the air around a player who is plain to see."""
    me = world.me
    if me.dashing or me.stunned or me.knocked or me.protected:
        return 0
    hazards = [*world.projectiles, *world.areas, *world.blows]
    near = [hazard for hazard in hazards if math.dist((hazard.x, hazard.y), (me.x, me.y)) < NEAR]
    return len({hazard.art for hazard in near if hazard.age > 0.05}) + any(h.owner == me.id for h in near)


def image_of(surface):
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


def save_gif(clip, path):
    """One palette and no dithering, so that flat colours stay flat and compress well."""
    frames = [image_of(picture) for picture in clip]
    samples = frames[::6]
    sheet = Image.new("RGB", (GIF_SIZE[0], GIF_SIZE[1] * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * GIF_SIZE[1]))
    colours = sheet.quantize(GIF_COLOURS, Image.Quantize.FASTOCTREE)
    # These cover too few pixels to be chosen, and are what the eye follows.
    vivid = [*palette.FIGHTER_COLOURS, palette.WHITE, palette.PAPER, palette.GREEN, palette.INK]
    vivid += [palette.DANGER, palette.OWN_ATTACK, palette.GOLD]
    colours.putpalette(
        colours.getpalette()[: 3 * GIF_COLOURS] + [part for colour in vivid for part in colour]
    )
    frames = [frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames]
    while True:
        frames[0].save(
            path, save_all=True, append_images=frames[1:], duration=round(GIF_FRAME * 1000), loop=0
        )
        if path.stat().st_size < MOST_BYTES:
            return len(frames)
        frames = frames[2:-2]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(__file__).parents[2] / "docs" / "images")
    parser.add_argument("--arena", default="temple")
    parser.add_argument("--mode", default="deathmatch")
    parser.add_argument("--character", default="monk")
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    director = Director(options.seconds, options.seed)
    match = [f"--arena={options.arena}", f"--mode={options.mode}", f"--seed={options.seed}", "--bots=15"]
    match.append(f"--character={options.character}")
    run_window(
        ["play", "--size=1536x864", "--name=You", "--language=en", "--bot-level=normal", *match],
        director.each_frame,
    )
    if not director.clip:
        raise SystemExit("The player never stayed up for long enough; try another --seed.")
    options.folder.mkdir(parents=True, exist_ok=True)
    still = ImageOps.posterize(image_of(director.still), STILL_BITS)
    still.save(options.folder / "screenshot.png", optimize=True)
    frames = save_gif(director.clip, options.folder / "play.gif")
    print(f"Wrote screenshot.png and {frames * GIF_FRAME:.1f} s of play.gif in {options.folder}")


if __name__ == "__main__":
    main()
