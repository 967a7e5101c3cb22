import io

from PIL import Image

RESUME = """\
Zoë Nguyễn-O’Neil
zoe.oneil@example.com | (212) 555-0142
18 Alder Street, Albany, NY 12208

SUMMARY
Registered nurse with nine years in medical-surgical and telemetry care, who precepts new \
graduates and chairs the unit's falls committee <R&D>.

EXPERIENCE
Charge Nurse, Harbor Valley Hospital, 2021 - Present
- Coordinated assignments, admissions and discharges for a 32-bed unit, and cut the time from \
discharge order to departure by a fifth.
- Taught wound care to 14 nurses.

EDUCATION
Bachelor of Science in Nursing, Lakemont College, 2017
"""


def picture(colour, size=(64, 64), format="PNG", **options):
    saved = io.BytesIO()
    Image.new("RGB", size, colour).save(saved, format, **options)
    return saved.getvalue()
