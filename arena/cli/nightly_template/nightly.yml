# Plays nightly.yaml every night, publishes its page, and fails for as long as a claim does not hold.
#
# Set-up, once: set Settings > Pages > Source to "GitHub Actions"; and add the repository variable ARENA_SOURCE with
# what pip should install Arena from, such as git+https://HOST/OWNER/REPOSITORY or a wheel in this repository.
#
# Anyone can open the page, which names the bots. To publish nothing, set the repository variable ARENA_PAGES to off.
# In a public repository, GitHub stops the schedule after 60 days without activity.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: nightly

jobs:
  # Bots run here, so this job holds no secret, and its token can only read.
  play:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    outputs:
      published: ${{ steps.upload.outcome }}
      page: page-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Arena
        env:
          ARENA_SOURCE: ${{ vars.ARENA_SOURCE }}
        run: python -m pip install --quiet "${ARENA_SOURCE:?Set the repository variable ARENA_SOURCE.}"
      - uses: actions/cache/restore@v5
        with:
          path: leaderboards/nightly/arena.db
          key: store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: store-
      - name: Play
        run: arena run nightly.yaml --out leaderboards/nightly --confine required
      - uses: actions/cache/save@v5
        with:
          path: leaderboards/nightly/arena.db
          key: store-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Write the summary, and set the page aside
        run: |
          cat leaderboards/nightly/changes.md >> "$GITHUB_STEP_SUMMARY"
          mkdir -p site
          cp leaderboards/nightly/report.html site/index.html
      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          name: page-${{ github.run_attempt }} # a job that is run again must not upload under the same name
          path: site
          retention-days: 7
      - name: Check the claims
        run: |
          if ! arena verify --config nightly.yaml --confine required; then
            echo "::error::Not every claim holds. See the summary of this run."
            exit 1
          fi

  publish:
    needs: play
    # An unexpected verdict fails the run, but the page that shows it still goes out.
    if: ${{ !cancelled() && needs.play.outputs.published == 'success' && vars.ARENA_PAGES != 'off' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          artifact_name: ${{ needs.play.outputs.page }}
