# Plays the practice round every night, and publishes its page.
#
# Set-up, once: keep this repository private; set Settings > Pages > Source to "GitHub Actions"; and add the repository
# variable ARENA_SOURCE with what pip should install Arena from, such as git+https://HOST/OWNER/REPOSITORY.
#
# Anyone can open a Pages site, even that of a private repository, and GitHub Free has no Pages for private ones. To
# publish nothing, set the repository variable ARENA_PAGES to off. The page is then among each run's artifacts.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: nightly

jobs:
  # Entries run here, so this job holds no secret, and its token can only read.
  play:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    outputs:
      published: ${{ steps.upload.outcome }}
      page: page-${{ github.run_attempt }}
    steps:
      - name: Refuse a public repository, whose cache anyone's pull request can read
        if: github.event.repository.visibility == 'public'
        run: |
          echo "::error::Make this repository private: the entries and the store are not for the public."
          exit 1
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
        run: arena run practice.yaml --out leaderboards/nightly --confine required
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
        run: arena verify --config practice.yaml --confine required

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
